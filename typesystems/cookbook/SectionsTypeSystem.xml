<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>cookbook.SectionsTypeSystem</name>
  <imports>
    <import name="org.apache.uima.ruta.engine.BasicTypeSystem"/>
    <import name="cookbook.LinesTypeSystem"/>
  </imports>
  <types>
    <typeDescription>
      <name>cookbook.Sections.Heading</name>
      <description>Declared in cookbook.Sections.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description></description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Sections.Section</name>
      <description>Declared in cookbook.Sections.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description></description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>body</name>
          <description></description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
