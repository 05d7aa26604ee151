# yaml-language-server: $schema=../profile.schema.json
version: 1
id: gradio
name: Gradio
verified: run
verifiedWith: gradio 6.8.0
recognise:
  - [.gradio-container]
selectors:
  user: '[data-testid="user"]'
  assistant: '[data-testid="bot"]'
dependencies:
  - { origin: https://cdnjs.cloudflare.com, path: /ajax/libs/iframe-resizer/, type: script }
  - { origin: https://fonts.googleapis.com, path: /css2, type: style }
  - { origin: https://fonts.gstatic.com, path: /s/, type: font }
