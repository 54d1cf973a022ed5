<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>cookbook.MedicationsTypeSystem</name>
  <imports>
    <import name="org.apache.uima.ruta.engine.BasicTypeSystem"/>
    <import name="cookbook.DictionariesTypeSystem"/>
    <import name="cookbook.QuantitiesTypeSystem"/>
    <import name="cookbook.NegationTypeSystem"/>
  </imports>
  <types>
    <typeDescription>
      <name>cookbook.Medications.Route</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.Frequency</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.Helper</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.Dose</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>cookbook.Medications.Helper</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.AllergyCue</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>cookbook.Medications.Helper</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.Allergy</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>cookbook.Medications.Helper</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.Stop</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>cookbook.Medications.Helper</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.Leading</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>cookbook.Medications.Helper</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.Plain</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>cookbook.Medications.Helper</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.Unknown</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>cookbook.Medications.Helper</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.Remark</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>cookbook.Medications.Helper</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Medications.Medication</name>
      <description>Declared in cookbook.Medications.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>ingredient</name>
          <description></description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>dose</name>
          <description></description>
          <rangeTypeName>cookbook.Quantities.Quantity</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>route</name>
          <description></description>
          <rangeTypeName>cookbook.Medications.Route</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>frequency</name>
          <description></description>
          <rangeTypeName>cookbook.Medications.Frequency</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>negated</name>
          <description></description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
