entities:
  - name: users
    fields:
      - {name: id, type: integer, primary_key: true}
      - {name: email, type: string, nullable: false}
      - {name: age, type: integer}
      - {name: active, type: boolean}
      - {name: balance, type: float}
      - {name: signup_date, type: date}
