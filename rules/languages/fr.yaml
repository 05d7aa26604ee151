# French. src/engine/conversation/language-schema.ts explains each list.
function: le les des du et une pour dans sur avec
statement: mon ma mes notre je suis est
matters: enceinte grossesse salaire dette* demission* licenci* maladie
reporting: elle
requests: comment pourquoi
valueCues: compte
firstPerson: je mon ma mes
