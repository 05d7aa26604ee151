# Italian. src/engine/conversation/language-schema.ts explains each list.
function: di il che
statement: mio mia
matters: incinta stipendio
firstPerson: mio mia
