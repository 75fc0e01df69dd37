<schema name="shop" version="1">
  <entity name="orders" source="raw_orders" description="One row for each order">
    <field name="id" type="integer" nullable="false" primary_key="true" format="iso"/>
    <field name="code" type="string" nullable="false" unique="true"/>
    <field name="kg" type="decimal" nullable="true" format="1.234,5">
      <null_value>n/a</null_value>
    </field>
    <field name="on" type="date" nullable="true" format="DD.MM.YYYY"/>
    <field name="at" type="datetime" nullable="true" format="MM/DD/YYYY hh:mm AM"/>
    <field name="who" type="object" nullable="true"/>
    <field name="who.name" type="string" nullable="true"/>
  </entity>
  <entity name="Towns" namespace="geo" header="false">
    <field name="name" type="string" nullable="true"/>
  </entity>
</schema>
