# Personal data. What has a checksum or a strict form is refused; what ordinary text can resemble only asks.
version: 1
rules:
  - id: personal.email
    kind: personal
    reason: an e-mail address
    keywords: ["@"]
    detector: email
    score: 0.6
    examples:
      match: ["{lower:8}@example.com", "https://example.net/u/first.last@example.org.png"]
      clean: ["https://example.net/logo@2x.png", "https://example.net/@name@social.example", "preact@10.1.0"]

  - id: personal.phone
    kind: personal
    reason: a phone number
    digits: 9
    detector: phone
    score: 0.5
    examples:
      match: ["call +44 20 7946 0{digit:3}", "(415) 555-01{digit:2}", "phone=41555501{digit:2}"]
      clean: ["time=1700000000", "2024-05-17 10.30", "https://example.net/978-415-555-0123-4"]

  - id: personal.payment-card
    kind: personal
    reason: a payment card number
    digits: 14
    detector: payment-card
    score: 0.9
    examples:
      match: ["{make:card}", "pay with {make:spaced-card}"]
      clean: ["4000 0000 0000 0001", "https://example.net/status/{make:card}", "1700000000000000"]

  - id: personal.iban
    kind: personal
    reason: a bank account number (IBAN)
    digits: 8
    detector: iban
    score: 0.9
    examples:
      match: ["{make:iban}", "to {make:spaced-iban} today"]
      clean: ["DE00{digit:18}"]

  - id: personal.us-ssn
    kind: personal
    reason: a US Social Security number
    digits: 9
    detector: us-ssn
    score: 0.85
    examples:
      match: ["21{digit:1}-45-67{digit:2}", "ssn=21{digit:1}4567{digit:2}"]
      clean: ["000-12-3456", "order=214456789"]

  - id: personal.uk-nino
    kind: personal
    reason: a UK National Insurance number
    digits: 6
    detector: uk-nino
    score: 0.6
    examples:
      match: ["AB{digit:6}C", "AB 12 34 {digit:2} C"]
      clean: ["GB{digit:6}A"]

  - id: personal.canada-sin
    kind: personal
    reason: a Canadian Social Insurance number
    digits: 9
    detector: canada-sin
    score: 0.85
    examples:
      match: ["SIN: 046 454 {|}286"]
      clean: ["046 454 286", "SIN: 046 454 287"]

  - id: personal.china-id
    kind: personal
    reason: a Chinese resident identity number
    digits: 17
    detector: china-id
    score: 0.85
    examples:
      match: ["{make:china-id}"]
      clean: ["110105198013450000"]

  - id: personal.korea-rrn
    kind: personal
    reason: a South Korean resident registration number
    digits: 13
    detector: korea-rrn
    score: 0.8
    examples:
      match: ["900101-{|}1234568"]
      clean: ["900101-1234567"]

  - id: personal.spain-dni
    kind: personal
    reason: a Spanish identity number
    digits: 7
    detector: spain-dni
    score: 0.6
    examples:
      match: ["12345678{|}Z", "X1234567{|}L"]
      clean: ["12345678A"]

  - id: personal.brazil-cpf
    kind: personal
    reason: a Brazilian taxpayer number (CPF)
    digits: 11
    detector: brazil-cpf
    score: 0.85
    examples:
      match: ["123.456.789-{|}09", "cpf=123456789{|}09"]
      clean: ["123.456.789-00", "order=12345678909"]

  - id: personal.india-aadhaar
    kind: personal
    reason: an Indian Aadhaar number
    digits: 12
    detector: india-aadhaar
    score: 0.8
    examples:
      match: ["{make:aadhaar}"]
      clean: ["1234 5678 9012"]

  - id: personal.france-nir
    kind: personal
    reason: a French social security number
    digits: 15
    detector: france-nir
    score: 0.85
    examples:
      match: ["1 80 01 75 001 001 {|}04"]
      clean: ["1 80 01 75 001 001 00"]
