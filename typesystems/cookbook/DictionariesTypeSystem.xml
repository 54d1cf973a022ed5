<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>cookbook.DictionariesTypeSystem</name>
  <imports>
    <import name="org.apache.uima.ruta.engine.BasicTypeSystem"/>
  </imports>
  <types>
    <typeDescription>
      <name>cookbook.Dictionaries.Finding</name>
      <description>Declared in cookbook.Dictionaries.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Dictionaries.Drug</name>
      <description>Declared in cookbook.Dictionaries.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>ingredient</name>
          <description></description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
