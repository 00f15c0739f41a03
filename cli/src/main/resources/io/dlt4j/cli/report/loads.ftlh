<#-- The top of a scale: a round number, not far above the value, whose half is round too. -->
<#function ceiling value unit>
  <#list [2, 4, 6, 8, 10, 12, 16, 20, 24, 30, 40, 50, 60, 80, 100] as step>
    <#if value lte step * unit><#return step * unit></#if>
  </#list>
  <#return ceiling(value, unit * 10)>
</#function>

<#function when bar>
  <#return f.time(bar.from) + (bar.loads gt 1)?then(" to " + f.time(bar.to) + ", " + bar.loads + " loads", "")>
</#function>

<#-- A few bars keep the width that a dozen would have. -->
<#assign slots = [loads.bars?size, 12]?max>

<#macro block kind slot from to top>
  <#if to gt from><rect class="${kind}" x="${f.percent(slot + 0.14, slots)}" width="${f.percent(0.72, slots)}" y="${f.percent(top - to, top)}" height="${f.percent(to - from, top)}"/></#if>
</#macro>

<#macro chart label top half>
  <div class="chart">
    <div class="scale" aria-hidden="true"><span>${top}</span><span>${half}</span><span>0</span></div>
    <svg role="img" aria-label="${label}">
      <#list ["0", "50%", "100%"] as y><line x2="100%" y1="${y}" y2="${y}"/></#list>
      <#list loads.bars as bar>
      <g class="bar"><#nested bar, bar?index><#if bar.changedSchema><circle cx="${f.percent(bar?index + 0.5, slots)}" cy="100%" r="2.5"/></#if></g>
      </#list>
    </svg>
    <div class="span" style="width: ${f.percent(loads.bars?size, slots)}"><span>${f.time(loads.bars?first.from)}</span><#if loads.count gt 1> <span>${f.time(loads.bars?last.to)}</span></#if></div>
  </div>
</#macro>

<section id="loads">
  <h2>Loads</h2>
  <#if loads.count == 0>
  <p class="empty">No load has been committed.</p>
  <#else>
  <#assign grouped = loads.loadsPerBar gt 1>
  <p class="note">Each bar is <#if grouped>up to ${loads.loadsPerBar} consecutive loads<#else>one load</#if>, the oldest first. <span class="swatch changed"></span>marks a change of schema.</p>
  <div class="pair">
    <figure id="rows-chart">
      <h3>Rows still stored<#if grouped>, in total</#if></h3>
      <#assign most = loads.bars?map(bar -> bar.rows.appended + bar.rows.rewritten)?max top = ceiling(most, 1)>
      <@chart "Rows still stored, by load. The highest bar has ${f.some(most, 'row')}." top top / 2; bar, slot>
        <title>${when(bar)}: ${bar.rows.appended} appended, ${bar.rows.rewritten} merged or replaced</title>
        <@block "appended" slot 0 bar.rows.appended top/>
        <@block "rewritten" slot bar.rows.appended bar.rows.appended + bar.rows.rewritten top/>
      </@chart>
      <figcaption>Rows of root tables that carry the load's id. <span class="swatch appended"></span>Appended tables keep what a load wrote; <span class="swatch rewritten"></span>merged or replaced ones only what no later load has overwritten.</figcaption>
    </figure>
    <figure id="time-chart">
      <h3><#if grouped>Longest time<#else>Time</#if> until the write</h3>
      <#assign most = loads.bars?map(bar -> bar.seconds!0)?max top = ceiling(most, 0.001)>
      <@chart "Time until the write, by load. The longest is ${f.duration(most)}." top + " s" top / 2 + " s"; bar, slot>
        <title>${when(bar)}: <#if bar.seconds??>${f.duration(bar.seconds)}<#else>unknown</#if></title>
        <@block "time" slot 0 bar.seconds!0 top/>
      </@chart>
      <figcaption>From a load's start to its time in <code>_dlt_loads</code>: reading the source, and any wait for a lock, retry or resume. dlt4j takes that time before it writes the rows.</figcaption>
    </figure>
  </div>
  <div class="scroll">
  <table id="latest-loads">
    <caption><#if loads.count gt loads.latest?size>The latest ${loads.latest?size} of ${loads.count} loads<#else>All loads</#if></caption>
    <thead><tr><th scope="col">Time</th><th scope="col">Pipeline</th><th scope="col">Load id</th><th scope="col" class="number">Appended, still stored</th><th scope="col" class="number">Merged or replaced, still stored</th><th scope="col" class="number">Until the write</th></tr></thead>
    <tbody>
    <#list loads.latest as load>
      <tr><td>${f.time(load.time, "d MMM yyyy, HH:mm:ss")}<#if load.changedSchema> <span class="tag notice">schema changed</span></#if></td><td>${load.pipeline}</td><td><code>${load.id}</code></td><td class="number">${load.rows.appended}</td><td class="number">${load.rows.rewritten}</td><td class="number"><#if load.seconds??>${f.duration(load.seconds)}<#else>unknown</#if></td></tr>
    </#list>
    </tbody>
  </table>
  </div>
  </#if>
</section>
