<!-- The running text of TEI or other XML, with the marks that tei.py names. -->
<!-- No `match` has a predicate: libxslt would take time that grows with the square of the matches. -->
<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
  <output method="text" encoding="utf-8"/>
  <param name="spoken" select="false()"/>
  <param name="tagged" select="false()"/>
  <param name="unknown" select="false()"/>

  <template match="/">
    <choose>
      <when test="$unknown"><apply-templates mode="unknown"/></when>
      <otherwise><apply-templates/></otherwise>
    </choose>
  </template>

  <!-- What is no part of the text. -->
  <template match="t:teiHeader | t:standOff | t:facsimile | t:speaker | t:fw | t:del | t:surplus | t:metamark
    | t:figDesc | t:gap | t:index | t:linkGrp | t:spanGrp | t:interpGrp | t:fs | t:binaryObject | t:rt
    | t:certainty | t:witDetail | t:listWit | t:listPerson | t:script | t:style | t:nav"/>
  <template match="t:ref"><if test="not(@type = 'noteAnchor' or @type = 'note')"><apply-templates/></if></template>
  <template match="t:incident | t:kinesic | t:vocal | t:pause | t:space | t:formula"><text> </text></template>

  <!-- Blocks and lines. -->
  <template match="t:p | t:ab | t:head | t:lg | t:item | t:cell | t:list | t:div1 | t:div2 | t:div3
    | t:front | t:body | t:back | t:opener | t:closer | t:trailer | t:dateline | t:salute | t:signed | t:byline
    | t:epigraph | t:argument | t:postscript | t:titlePart | t:docAuthor | t:docImprint | t:docEdition
    | t:castItem | t:entry | t:zone | t:para | t:li | t:td">&#xFDD0;<apply-templates/>&#xFDD0;</template>
  <template match="t:div">
    <text>&#xFDD0;</text>
    <if test="not(@type = 'contents' or @type = 'toc')"><apply-templates/>&#xFDD0;</if>
  </template>
  <template match="t:l | t:line | t:addrLine | t:label | t:roleDesc | t:bibl">
    <text>&#10;</text><apply-templates/><text>&#10;</text>
  </template>
  <template match="t:lb | t:br | t:cb | t:pb">
    <choose>
      <when test="@break = 'no'">&#xFDD1;</when>
      <when test="self::t:pb and not(@break)">&#xFDD7;</when>
      <otherwise><text>&#10;</text></otherwise>
    </choose>
  </template>
  <template match="t:forename | t:surname | t:pubPlace | t:publisher | t:docDate">
    <if test="preceding-sibling::node()[1]/self::*"><text> </text></if>
    <apply-templates/>
  </template>

  <!-- One reading of several: the editor's. -->
  <template match="t:choice">
    <variable name="edited" select="t:corr | t:reg | t:expan"/>
    <apply-templates select="$edited[1] | *[1][not($edited)]"/>
  </template>
  <template match="t:app | t:rdgGrp">
    <variable name="lemma" select="t:lem | t:rdgGrp/t:lem"/>
    <apply-templates select="$lemma[1] | (t:rdg | t:rdgGrp)[1][not($lemma)]"/>
  </template>
  <template match="t:subst"><apply-templates select="*"/></template>
  <template match="t:expan/t:abbr/t:am | t:expan/t:am"/>

  <!-- What is printed, but that nobody says. -->
  <template match="t:stage">
    <text> </text>
    <if test="not($spoken)"><apply-templates/><text> </text></if>
  </template>
  <template match="t:note | t:figure">
    <choose>
      <when test="$spoken or @type = 'speaker' or @type = 'editorial' or @resp[not(contains(., 'aut'))]"/>
      <when test="ancestor::t:note or ancestor::t:figure or ancestor::t:w">
        <if test="not(ancestor::t:w)">&#xFDD0;<apply-templates/>&#xFDD0;</if>
      </when>
      <otherwise>&#xFDD2;&#xFDD0;<apply-templates/>&#xFDD0;&#xFDD2;</otherwise>
    </choose>
  </template>

  <!-- Turns. -->
  <template match="t:sp">
    <!-- An attribute comes before a child, so the label counts only where there is no pointer. -->
    <text>&#xFDD3;</text><value-of select="@who | t:speaker"/>&#xFDD3;<apply-templates/>&#xFDD3;-&#xFDD3;<text/>
  </template>
  <template match="t:u">
    <text>&#xFDD3;</text><value-of select="@who"/><text>&#xFDD3;</text>
    <choose>
      <when test="t:seg and not(text()[normalize-space()])">
        <for-each select="*">
          <if test="self::t:seg">&#xFDD0;</if><apply-templates select="."/><text> </text>
        </for-each>
      </when>
      <otherwise><apply-templates/></otherwise>
    </choose>
    <text>&#xFDD3;-&#xFDD3;</text>
  </template>

  <!-- Sentences and tokens. -->
  <template match="t:s">
    <choose>
      <when test="$tagged">&#xFDD4;<apply-templates/>&#xFDD4;</when>
      <otherwise><text> </text><apply-templates/><text> </text></otherwise>
    </choose>
  </template>
  <template match="t:w | t:pc">
    <choose>
      <when test="not($tagged)">
        <if test="self::t:w and not(parent::t:w) and preceding-sibling::node()[1]/self::t:w">
          <text> </text>
        </if>
        <apply-templates/>
      </when>
      <when test="t:w/@lemma"><apply-templates select="t:w"/></when>
      <otherwise>
        <text>&#xFDD5;</text>
        <choose>
          <when test="not(node())"><value-of select="@norm"/></when>
          <when test="descendant::t:w or descendant::t:pc"><value-of select="."/></when>
          <otherwise><apply-templates/></otherwise>
        </choose>
        <value-of select="concat('&#xFDD6;', @lemma, '&#xFDD6;', @pos, '&#xFDD6;', @msd, '&#xFDD6;', @ana,
          '&#xFDD6;', @type, '&#xFDD6;', @join, '&#xFDD5;')"/>
      </otherwise>
    </choose>
  </template>

  <!-- In XML of an unknown kind, an element is a block unless it stands within text or is known as inline. -->
  <template match="*">
    <choose>
      <when test="$unknown and *[2] and not(text()[normalize-space()])"><apply-templates mode="between"/></when>
      <otherwise><apply-templates/></otherwise>
    </choose>
  </template>
  <template match="*" mode="unknown">
    <choose>
      <when test="text()[normalize-space()]"><apply-templates select="."/></when>
      <otherwise><apply-templates mode="between"/></otherwise>
    </choose>
  </template>
  <template match="*" mode="between">&#xFDD0;<apply-templates select="." mode="unknown"/>&#xFDD0;</template>
  <template mode="between" match="t:teiHeader | t:script | t:style | t:nav | t:del | t:choice | t:sp | t:u | t:s
    | t:w | t:pc | t:hi | t:b | t:i | t:em | t:emph | t:emphasis | t:strong | t:italic | t:bold | t:span | t:sub | t:sup">
    <apply-templates select="."/>
  </template>
</stylesheet>
