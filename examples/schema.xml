<schema>
  <entity name="users">
    <field name="id" type="integer" primary_key="true"/>
    <field name="email" type="string" nullable="false"/>
    <field name="age" type="integer"/>
    <field name="active" type="boolean"/>
    <field name="balance" type="float"/>
    <field name="signup_date" type="date"/>
  </entity>
</schema>
