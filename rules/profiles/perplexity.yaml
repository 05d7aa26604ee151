# yaml-language-server: $schema=../profile.schema.json
version: 1
id: perplexity
name: Perplexity
verified: unconfirmed
origins: [https://www.perplexity.ai]
selectors:
  user: '[class~="group/query"], [class~="group/user-bubble"]'
  assistant: '[id^="markdown-content-"]'
dependencies:
  - { origin: https://pplx-next-static-public.perplexity.ai, path: /_spa/assets/, type: script }
  - { origin: https://pplx-next-static-public.perplexity.ai, path: /_spa/assets/, type: style }
  - { origin: https://pplx-next-static-public.perplexity.ai, path: /_spa/assets/, type: font }
  - { origin: https://pplx-next-static-public.perplexity.ai, path: /_spa/assets/, type: image }
