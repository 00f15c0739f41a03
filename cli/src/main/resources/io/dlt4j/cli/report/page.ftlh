<#import "format.ftlh" as f>
<#compress>
<#assign rows = 0 columns = 0 variants = 0>
<#list tables as table>
  <#assign rows += table.rows columns += table.columns?size variants += f.variants(table)>
</#list>
</#compress>
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="color-scheme" content="light dark">
<meta name="generator" content="dlt4j">
<title>${dataset} · dlt4j report</title>
<style>
<#include "page.css" parse=false>
</style>
</head>
<body>
<header>
  <div>
    <h1>${dataset}</h1>
    <p>Dataset<#if pipelines?has_content> of <#if pipelines?size gt 5>${pipelines?size} pipelines<#else>the pipeline<#if pipelines?size gt 1>s</#if> <#list pipelines as name><b>${name}</b><#sep>, </#list></#if></#if>, as of ${f.time(written)} UTC</p>
  </div>
  <nav aria-label="Sections">
    <a href="#tables">Tables</a> <a href="#loads">Loads</a> <a href="#columns">Columns</a>
    <a href="#changes">Schema changes</a> <a href="#cursors">Cursors</a> <a href="#rejected">Rejected</a>
  </nav>
</header>
<main>
<dl id="totals">
  <div><dt>Tables</dt><dd>${tables?size}</dd></div>
  <div><dt>Rows</dt><dd>${rows}</dd></div>
  <div><dt>Columns</dt><dd>${columns}</dd></div>
  <div><dt>Loads</dt><dd>${loads.count}</dd></div>
  <div><dt>Variant columns</dt><dd<#if variants gt 0> class="notice"</#if>>${variants}</dd></div>
  <div><dt>Rejected records</dt><dd<#if rejections.count gt 0> class="notice"</#if>>${rejections.count}</dd></div>
</dl>
<#include "diagram.ftlh">
<#include "loads.ftlh">
<#include "columns.ftlh">
<#include "bookkeeping.ftlh">
</main>
<footer>Written by dlt4j. Times are in UTC. Apart from the cursors, this page holds no value of any record.</footer>
</body>
</html>
