<#assign shownChanges = 8>

<#macro changeList changes>
  <ul>
  <#list changes as change>
    <li><span class="tag<#if !["new table", "new column"]?seq_contains(change.kind)> notice</#if>">${change.kind}</span> <span><code>${change.name}</code> <span class="size">${change.detail}</span></span></li>
  </#list>
  </ul>
</#macro>

<section id="changes">
  <h2>Schema changes</h2>
  <#list schemas.latest>
  <p class="note"><#if schemas.count gt schemas.latest?size>The latest ${schemas.latest?size} of ${schemas.count} versions<#else>Every version</#if>, the newest first.</p>
  <ol class="versions">
    <#items as version>
    <li>
      <div><h3>${version.pipeline}, version ${version.number}</h3> <span class="size">${f.time(version.time)}</span></div>
      <div>
        <#if version.changes?has_content><@changeList version.changes[0..*shownChanges]/><#else><span class="size">No table, column or type changed.</span></#if>
        <#if version.changes?size gt shownChanges>
        <details><summary>${version.changes?size - shownChanges} more</summary><@changeList version.changes[shownChanges..]/></details>
        </#if>
      </div>
    </li>
    </#items>
  </ol>
  <#else>
  <p class="empty">No pipeline has stored a schema.</p>
  </#list>
</section>

<section id="cursors">
  <h2>Cursors</h2>
  <#list cursors>
  <p class="note">Where the next incremental run goes on from.</p>
  <div class="scroll">
  <table aria-label="Cursors">
    <thead><tr><th scope="col">Pipeline</th><th scope="col">Resource</th><th scope="col">Cursor</th><th scope="col">Last value</th></tr></thead>
    <tbody>
    <#items as cursor>
      <tr><td>${cursor.pipeline}</td><td>${cursor.resource}<#if cursor.upstream> <span class="tag">its source</span></#if></td><td><code>${cursor.path}</code></td><td><code>${cursor.value?truncate_c(200, "…")}</code></td></tr>
    </#items>
    </tbody>
  </table>
  </div>
  <#else>
  <p class="empty">No resource has a cursor.</p>
  </#list>
</section>

<section id="rejected">
  <h2>Rejected records</h2>
  <#list rejections.causes>
  <p class="note">Quarantined by a contract. Their values are kept off this page: query <code>_dlt_rejected</code> to see them.</p>
  <div class="scroll">
  <table aria-label="Rejected records by cause">
    <thead><tr><th scope="col">Table</th><th scope="col">Cause</th><th scope="col" class="number">Records</th></tr></thead>
    <tbody>
    <#assign unlisted = rejections.count>
    <#items as cause>
      <#assign unlisted -= cause.records>
      <tr><td><code>${cause.table}</code></td><td>${cause.problem}</td><td class="number">${cause.records}</td></tr>
    </#items>
    <#if unlisted gt 0><tr><td colspan="2">Rarer causes</td><td class="number">${unlisted}</td></tr></#if>
    </tbody>
  </table>
  </div>
  <#else>
  <p class="empty">No record has been quarantined.</p>
  </#list>
</section>
