<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>cookbook.CharactersTypeSystem</name>
  <imports>
    <import name="org.apache.uima.ruta.engine.BasicTypeSystem"/>
  </imports>
  <types>
    <typeDescription>
      <name>cookbook.Characters.Character</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>name</name>
          <description></description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Kinship</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description></description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>person</name>
          <description></description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>of</name>
          <description></description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Speech</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>speaker</name>
          <description></description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Exchange</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>first</name>
          <description></description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>second</name>
          <description></description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Name</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Title</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Role</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Speaker</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Kin</name>
      <description>Declared in cookbook.Characters.</description>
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
      <name>cookbook.Characters.Clue</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Candidate</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>cookbook.Characters.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.FirstName</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>cookbook.Characters.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Genitive</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>cookbook.Characters.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Says</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>cookbook.Characters.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Article</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>cookbook.Characters.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Adjective</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>cookbook.Characters.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Possessive</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>cookbook.Characters.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Closing</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>cookbook.Characters.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Subject</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>cookbook.Characters.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cookbook.Characters.Turn</name>
      <description>Declared in cookbook.Characters.</description>
      <supertypeName>cookbook.Characters.Clue</supertypeName>
      <features>
        <featureDescription>
          <name>speaker</name>
          <description></description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
