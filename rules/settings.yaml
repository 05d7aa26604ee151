# yaml-language-server: $schema=./schema.json
version: 1

thresholds:
  ask: 0.4
  block: 0.8

tuning:
  budgetPerDomain: 40
  budgetOverall: 200
  budgetFromPages: 3
  budgetRecoveryMs: 600000
  settleMs: 150

hosts:
  # Exact names. No one outside the operator sees which address was asked for, and nothing is fetched on demand.
  quiet:
    - upload.wikimedia.org
    - fonts.gstatic.com
    - fonts.googleapis.com
    - cdnjs.cloudflare.com
    - encrypted-tbn0.gstatic.com
    - encrypted-tbn1.gstatic.com
    - encrypted-tbn2.gstatic.com
    - encrypted-tbn3.gstatic.com

  # Exact names, with or without "www.".
  search:
    - google.com
    - google.ca
    - google.co.in
    - google.co.jp
    - google.co.uk
    - google.com.au
    - google.com.br
    - google.com.hk
    - google.de
    - google.es
    - google.fr
    - google.it
    - maps.google.com
    - news.google.com
    - scholar.google.com
    - translate.google.com
    - bing.com
    - cn.bing.com
    - duckduckgo.com
    - html.duckduckgo.com
    - search.brave.com
    - search.yahoo.com
    - search.yahoo.co.jp
    - search.naver.com
    - baidu.com
    - sogou.com
    - yandex.com
    - yandex.ru
    - ecosia.org
    - kagi.com
    - qwant.com
    - startpage.com
    - perplexity.ai
    - wolframalpha.com
    - youtube.com
    - maps.apple.com
    - openstreetmap.org
    - en.wikipedia.org
    - pubmed.ncbi.nlm.nih.gov
    - semanticscholar.org
