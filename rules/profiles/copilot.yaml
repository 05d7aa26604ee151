# yaml-language-server: $schema=../profile.schema.json
version: 1
id: copilot
name: Copilot
verified: unconfirmed
origins: [https://copilot.microsoft.com]
selectors:
  user: '[data-content="user-message"]'
  assistant: '[data-content="ai-message"]'
  composer: textarea#userInput
dependencies:
  - { origin: https://studiostaticassetsprod.azureedge.net, path: /bundle-cmc/, type: script }
  - { origin: https://studiostaticassetsprod.azureedge.net, path: /bundle-cmc/, type: style }
  - { origin: https://studiostaticassetsprod.azureedge.net, path: /bundle-cmc/, type: font }
  - { origin: https://studiostaticassetsprod.azureedge.net, path: /bundle-cmc/, type: image }
