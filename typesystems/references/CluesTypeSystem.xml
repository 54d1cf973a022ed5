<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>references.CluesTypeSystem</name>
  <imports>
    <import name="org.apache.uima.ruta.engine.BasicTypeSystem"/>
    <import name="references.FieldsTypeSystem"/>
  </imports>
  <types>
    <typeDescription>
      <name>references.Clues.Clue</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.LinkText</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.YearNumber</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.MonthName</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.Days</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.Separator</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.Bracket</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.FullStop</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.Initial</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.Quotation</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.SourceWord</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.Abbreviation</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.Numbering</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.PlainWord</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.Phrase</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>references.Clues.SourcePhrase</name>
      <description>Declared in references.Clues.</description>
      <supertypeName>references.Clues.Clue</supertypeName>
    </typeDescription>
  </types>
</typeSystemDescription>
