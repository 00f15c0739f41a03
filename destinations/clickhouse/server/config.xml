<clickhouse>
    <send_crash_reports><enabled>false</enabled></send_crash_reports>
    <!-- The users are in this same file. -->
    <users_config>config.xml</users_config>
    <profiles>
        <!-- The embedded engine changes these; a server has the values below. -->
        <default>
            <mutations_sync>0</mutations_sync>
            <implicit_select>0</implicit_select>
            <allow_introspection_functions>0</allow_introspection_functions>
            <storage_file_read_method>pread</storage_file_read_method>
            <output_format_arrow_use_native_writer>1</output_format_arrow_use_native_writer>
        </default>
    </profiles>
    <quotas><default/></quotas>
    <users>
        <default>
            <password/>
            <networks><ip>127.0.0.1</ip></networks>
        </default>
        <loader>
            <password>loader</password>
            <networks><ip>127.0.0.1</ip></networks>
        </loader>
        <!-- The least that the manual asks for, on the dataset "granted". -->
        <limited>
            <password>limited</password>
            <networks><ip>127.0.0.1</ip></networks>
            <grants>
                <query>GRANT CREATE DATABASE, CREATE TABLE, DROP TABLE, SELECT, INSERT ON granted.*</query>
                <query>GRANT CREATE DATABASE, DROP DATABASE, CREATE TABLE, DROP TABLE, ALTER TABLE, SELECT, INSERT ON granted_dlt_staging_*.*</query>
                <query>GRANT TABLE ENGINE ON *</query>
            </grants>
        </limited>
    </users>
</clickhouse>
