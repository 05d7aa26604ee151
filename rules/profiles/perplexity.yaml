# yaml-language-server: $schema=../profile.schema.json
version: 1
id: perplexity
name: Perplexity
verified: unconfirmed
origins: [https://www.perplexity.ai]
