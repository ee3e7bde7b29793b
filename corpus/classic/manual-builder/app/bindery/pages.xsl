<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:db="http://docbook.org/ns/docbook" exclude-result-prefixes="db">
  <xsl:output method="html" encoding="utf-8" doctype-system="about:legacy-compat"/>

  <xsl:template match="/">
    <html>
      <head><title>Preview</title></head>
      <body><xsl:apply-templates/></body>
    </html>
  </xsl:template>

  <xsl:template match="db:article/db:title"><h1><xsl:apply-templates/></h1></xsl:template>
  <xsl:template match="db:title"><h2><xsl:apply-templates/></h2></xsl:template>
  <xsl:template match="db:section"><section><xsl:apply-templates/></section></xsl:template>
  <xsl:template match="db:para"><p><xsl:apply-templates/></p></xsl:template>
  <xsl:template match="db:emphasis"><em><xsl:apply-templates/></em></xsl:template>
  <xsl:template match="db:procedure"><ol><xsl:apply-templates/></ol></xsl:template>
  <xsl:template match="db:step"><li><xsl:apply-templates/></li></xsl:template>
  <xsl:template match="db:caution"><aside role="note"><xsl:apply-templates/></aside></xsl:template>
  <xsl:template match="db:literallayout"><pre><xsl:apply-templates/></pre></xsl:template>
</xsl:stylesheet>
