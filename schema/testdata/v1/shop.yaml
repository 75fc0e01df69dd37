name: shop
version: "1"
entities:
  - name: orders
    source: raw_orders
    description: One row for each order
    fields:
      - {name: id, type: integer, nullable: false, primary_key: true, format: iso}
      - {name: code, type: string, nullable: false, unique: true}
      - {name: kg, type: decimal, nullable: true, format: "1.234,5", null_values: [n/a]}
      - {name: "on", type: date, nullable: true, format: DD.MM.YYYY}
      - {name: at, type: datetime, nullable: true, format: "MM/DD/YYYY hh:mm AM"}
      - {name: who, type: object, nullable: true}
      - {name: who.name, type: string, nullable: true}
  - name: Towns
    namespace: geo
    header: false
    fields:
      - {name: name, type: string, nullable: true}
