<!-- The text of a part of a Word file, as it reads once all tracked changes are accepted. -->
<!-- No `match` has a predicate: libxslt would take time that grows with the square of the matches. -->
<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"
  xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"
  xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math">
  <output method="text" encoding="utf-8"/>

  <template match="text() | t:pPr | t:rPr | t:del | t:moveFrom | t:rt | mc:Fallback"/>
  <template match="t:tr"><if test="not(t:trPr/t:del)"><apply-templates/></if></template>
  <template match="t:r">
    <if test="not(t:rPr/t:vanish[not(@t:val = '0' or @t:val = 'false')])"><apply-templates/></if>
  </template>
  <template match="t:sdt">
    <if test="not(t:sdtPr[t:showingPlcHdr or t:docPartObj/t:docPartGallery/@t:val = 'Table of Contents'])">
      <apply-templates/>
    </if>
  </template>
  <template match="t:t"><value-of select="."/></template>
  <template match="t:tab | t:ptab | t:sym | m:oMath"><text> </text></template>
  <template match="t:br | t:cr"><text>&#10;</text></template>
  <template match="t:noBreakHyphen">-</template>

  <!-- A text box is anchored anywhere in a paragraph, even within a word, so it is read before it. -->
  <template match="t:txbxContent"/>
  <template match="t:p">
    <variable name="depth" select="count(ancestor::t:p) + 1"/>
    <for-each select=".//t:txbxContent[count(ancestor::t:p) = $depth]
      [not(ancestor::mc:Fallback or ancestor::t:del or ancestor::t:moveFrom)]">
      <apply-templates/>
    </for-each>
    <if test="not(t:pPr/t:pStyle[starts-with(@t:val, 'TOC')])"><apply-templates/></if>
    <!-- A large initial has a paragraph of its own, and a deleted paragraph mark joins two. -->
    <if test="not(t:pPr[t:framePr/@t:dropCap[. != 'none'] or t:rPr/t:del])">&#xFDD0;</if>
  </template>
  <template match="t:tc | t:footnote | t:endnote">&#xFDD0;<apply-templates/>&#xFDD0;</template>
</stylesheet>
