@echo off
rem Runs Java on the jars in ..\lib.
setlocal DisableDelayedExpansion
for %%F in ("%~dp0..") do set "DLT4J_HOME=%%~fF"

for %%F in (java.exe) do set "DLT4J_JAVA=%%~$PATH:F"
if defined JAVA_HOME set "DLT4J_JAVA=%JAVA_HOME%\bin\java.exe"
if not exist "%DLT4J_JAVA%" (
    echo dlt4j: Java 17 or later is needed, and there is no java.exe. Check JAVA_HOME and the PATH. 1>&2
    exit /b 2
)

set "DLT4J_CLASSES=%DLT4J_HOME%\lib\*"
if defined DLT4J_DRIVERS set "DLT4J_CLASSES=%DLT4J_CLASSES%;%DLT4J_DRIVERS%\*"

rem Snowflake's driver would load a native library only to report on it.
set SNOWFLAKE_DISABLE_MINICORE=true

"%DLT4J_JAVA%" "@%DLT4J_HOME%\conf\jvm.options" -cp "%DLT4J_CLASSES%" "-Ddlt4j.snowflake.driver=%DLT4J_HOME%\lib\snowflake\snowflake-jdbc.jar" %JAVA_OPTS% io.dlt4j.cli.Main %*
exit /b %ERRORLEVEL%
