<#-- How figures are spelled. -->

<#function time iso pattern="d MMM yyyy, HH:mm">
  <#return iso?datetime.iso?string(pattern)>
</#function>

<#function some count noun>
  <#return count + " " + noun + (count == 1)?then("", "s")>
</#function>

<#function duration seconds>
  <#if seconds lt 1><#return (seconds * 1000)?string("0") + " ms"></#if>
  <#if seconds lt 120><#return seconds?string("0.0") + " s"></#if>
  <#if seconds lt 7200><#return (seconds / 60)?string("0.0") + " min"></#if>
  <#return (seconds / 3600)?string("#,##0.0") + " h">
</#function>

<#-- Rounding never turns some into none, or most into all. -->
<#function share part whole>
  <#if whole == 0><#return "–"></#if>
  <#if part gt 0 && part * 1000 lt whole><#return "<0.1%"></#if>
  <#if part lt whole && part * 1000 gt whole * 999><#return ">99.9%"></#if>
  <#return (part / whole)?string("0.#%")>
</#function>

<#-- For a coordinate or a width. -->
<#function percent part whole>
  <#return (whole == 0)?then(0, part / whole)?string("0.##%")>
</#function>

<#function variants table>
  <#return table.columns?filter(column -> column.variantOf??)?size>
</#function>
