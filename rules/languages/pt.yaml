# Portuguese. src/engine/conversation/language-schema.ts explains each list.
function: não com em do da
statement: meu minha
matters: gravida divida*
valueCues: senha conta
firstPerson: meu minha
