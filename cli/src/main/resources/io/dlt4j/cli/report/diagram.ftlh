<#-- The diagram is nested lists, so the browser lays it out for any width, and a screen reader can follow it. -->
<#assign shownColumns = 4>

<#-- A node is one line where there are too many for each to list its first columns. -->
<#macro family position brief>
  <#local table = tables[position] own = table.columns?filter(column -> !column.internal)>
  <li>
    <a class="node<#if !table.parent??> root</#if><#if brief> brief</#if>" href="#table-${position?c}" title="${table.name}">
      <span class="title"><code><#if table.parent??>${table.name?remove_beginning(table.parent)}<#else>${table.name}</#if></code><#if table.kind != "nested"> <span class="tag">${table.kind}</span></#if></span>
      <span class="size">${f.some(table.rows, "row")} · ${f.some(table.columns?size, "column")}</span>
      <#if !brief && own?has_content>
      <span class="fields">
        <#list own[0..*shownColumns] as column>
        <code<#if column.key??> class="key"</#if>>${column.name}</code> <span>${column.type}</span>
        </#list>
        <#if own?size gt shownColumns><span class="rest">${own?size - shownColumns} more</span></#if>
      </span>
      </#if>
    </a>
    <#list table.nested><ul><#items as child><@family child, brief || table.nested?size gt 3/></#items></ul></#list>
  </li>
</#macro>

<section id="tables">
  <h2>Tables</h2>
  <#list tables>
  <p class="note">A line leads from a table to one that holds its lists: <code>_dlt_parent_id</code> there refers to <code>_dlt_id</code>.</p>
  <ul class="diagram<#if tables?size gt 30> long</#if>" tabindex="0" aria-label="Tables, with their nested tables">
    <#items as table><#if !table.parent??><@family table?index, tables?size gt 12/></#if></#items>
  </ul>
  <#else>
  <p class="empty">The dataset has no tables.</p>
  </#list>
</section>
