<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>cookbook.RelationsTypeSystem</name>
  <imports>
    <import name="org.apache.uima.ruta.engine.BasicTypeSystem"/>
    <import name="cookbook.DictionariesTypeSystem"/>
    <import name="cookbook.SentencesTypeSystem"/>
  </imports>
  <types>
    <typeDescription>
      <name>cookbook.Relations.Relation</name>
      <description>Declared in cookbook.Relations.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>drug</name>
          <description></description>
          <rangeTypeName>cookbook.Dictionaries.Drug</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>finding</name>
          <description></description>
          <rangeTypeName>cookbook.Dictionaries.Finding</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Relations.Treats</name>
      <description>Declared in cookbook.Relations.</description>
      <supertypeName>cookbook.Relations.Relation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Relations.Causes</name>
      <description>Declared in cookbook.Relations.</description>
      <supertypeName>cookbook.Relations.Relation</supertypeName>
    </typeDescription>
  </types>
</typeSystemDescription>
