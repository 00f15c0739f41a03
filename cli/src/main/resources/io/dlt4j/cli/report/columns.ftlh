<section id="columns">
  <h2>Columns</h2>
  <#list tables>
  <p class="note">A variant holds the values that did not fit its column's type, so in those rows the column itself is null.</p>
  <#items as table>
  <details id="table-${table?index?c}"<#if tables?size lte 12 && table.columns?size lte 60> open</#if>>
    <summary><code>${table.name}</code> <span class="size"><#if f.variants(table) gt 0><span class="tag notice">${f.some(f.variants(table), "variant")}</span> </#if>${f.some(table.rows, "row")} · ${f.some(table.columns?size, "column")}</span></summary>
    <div class="scroll">
    <table aria-label="Columns of ${table.name}">
      <thead><tr><th scope="col">Column</th><th scope="col">Type</th><th scope="col" class="number">Values</th><th scope="col" class="number">Null</th></tr></thead>
      <tbody>
      <#list table.columns as column>
<tr<#if column.internal> class="internal"</#if>><th scope="row"><code>${column.name}</code><#if column.key??> <span class="tag">${column.key}</span></#if><#if column.variantOf??> <span class="tag notice">variant</span></#if></th><td>${column.type}</td><td class="number">${column.rows - column.nulls}</td><td class="number"><span class="share" style="--part: ${f.percent(column.nulls, column.rows)}">${f.share(column.nulls, column.rows)}</span></td></tr>
      </#list>
      </tbody>
    </table>
    </div>
  </details>
  </#items>
  <#else>
  <p class="empty">The dataset has no columns.</p>
  </#list>
</section>
