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

  # Exact names, with or without "www.". "*." stands for any subdomain.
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
    - m.baidu.com
    - baike.baidu.com
    - xueshu.baidu.com
    - sogou.com
    - weixin.sogou.com
    - so.com
    - so.toutiao.com
    - s.weibo.com
    - search.bilibili.com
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
    - "*.wikipedia.org"
    - pubmed.ncbi.nlm.nih.gov
    - semanticscholar.org

  # Searches and articles that pass nothing on, each with the parameters that it may have. A clicked link opens them at
  # once. "*" stands for a subdomain, or for one segment of the path.
  pages:
    - google.com/search?q&hl&tbm&udm
    - google.ca/search?q&hl&tbm&udm
    - google.co.in/search?q&hl&tbm&udm
    - google.co.jp/search?q&hl&tbm&udm
    - google.co.uk/search?q&hl&tbm&udm
    - google.com.au/search?q&hl&tbm&udm
    - google.com.br/search?q&hl&tbm&udm
    - google.com.hk/search?q&hl&tbm&udm
    - google.de/search?q&hl&tbm&udm
    - google.es/search?q&hl&tbm&udm
    - google.fr/search?q&hl&tbm&udm
    - google.it/search?q&hl&tbm&udm
    - google.com/maps?q
    - google.com/maps/search?api&query
    - google.com/maps/search/*
    - maps.google.com/?q
    - news.google.com/search?q&hl
    - scholar.google.com/scholar?q&hl
    - bing.com/search?q
    - cn.bing.com/search?q
    - duckduckgo.com/?q&ia
    - search.brave.com/search?q
    - search.yahoo.com/search?p
    - search.yahoo.co.jp/search?p
    - search.naver.com/search.naver?query
    - baidu.com/s?wd&word&ie
    - m.baidu.com/s?wd&word&ie
    - xueshu.baidu.com/s?wd&ie
    - baike.baidu.com/item/*
    - baike.baidu.com/item/*/*
    - baike.baidu.com/search?word
    - sogou.com/web?query&ie
    - weixin.sogou.com/weixin?query&type&ie
    - so.com/s?q&ie
    - so.toutiao.com/search?keyword
    - s.weibo.com/weibo?q
    - search.bilibili.com/all?keyword
    - zhihu.com/search?q&type
    - yandex.com/search?text
    - yandex.ru/search?text
    - ecosia.org/search?q
    - kagi.com/search?q
    - wolframalpha.com/input?i
    - youtube.com/results?search_query
    - maps.apple.com/?q
    - openstreetmap.org/search?query
    - "*.wikipedia.org/wiki/*"
    - zh.wikipedia.org/zh/*
    - zh.wikipedia.org/zh-cn/*
    - zh.wikipedia.org/zh-hans/*
    - zh.wikipedia.org/zh-hant/*
    - zh.wikipedia.org/zh-hk/*
    - zh.wikipedia.org/zh-tw/*
    - "*.wiktionary.org/wiki/*"
    - arxiv.org/abs/*
    - arxiv.org/pdf/*
    - pubmed.ncbi.nlm.nih.gov/?term
    - pubmed.ncbi.nlm.nih.gov/*
    - semanticscholar.org/search?q
