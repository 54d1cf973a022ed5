<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>cookbook.NegationTypeSystem</name>
  <imports>
    <import name="org.apache.uima.ruta.engine.BasicTypeSystem"/>
    <import name="cookbook.SentencesTypeSystem"/>
  </imports>
  <types>
    <typeDescription>
      <name>cookbook.Negation.Negated</name>
      <description>Declared in cookbook.Negation.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Negation.Cue</name>
      <description>Declared in cookbook.Negation.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Negation.Forward</name>
      <description>Declared in cookbook.Negation.</description>
      <supertypeName>cookbook.Negation.Cue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Negation.Backward</name>
      <description>Declared in cookbook.Negation.</description>
      <supertypeName>cookbook.Negation.Cue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Negation.FalseCue</name>
      <description>Declared in cookbook.Negation.</description>
      <supertypeName>cookbook.Negation.Cue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Negation.Turn</name>
      <description>Declared in cookbook.Negation.</description>
      <supertypeName>cookbook.Negation.Cue</supertypeName>
    </typeDescription>
  </types>
</typeSystemDescription>
