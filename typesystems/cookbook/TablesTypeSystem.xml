<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>cookbook.TablesTypeSystem</name>
  <imports>
    <import name="org.apache.uima.ruta.engine.BasicTypeSystem"/>
    <import name="org.apache.uima.ruta.engine.HtmlTypeSystem"/>
  </imports>
  <types>
    <typeDescription>
      <name>cookbook.Tables.Slot</name>
      <description>Declared in cookbook.Tables.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Tables.Markup</name>
      <description>Declared in cookbook.Tables.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Tables.Cell</name>
      <description>Declared in cookbook.Tables.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>row</name>
          <description></description>
          <rangeTypeName>uima.cas.Integer</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>column</name>
          <description></description>
          <rangeTypeName>uima.cas.Integer</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>header</name>
          <description></description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
