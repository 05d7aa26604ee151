# Spanish. src/engine/conversation/language-schema.ts explains each list.
function: el la los las un una de del en y que por para con se su al lo
statement: mi mis nuestro nuestra soy tengo es
matters: vih sida embaraz* sueldo salario deuda* renunci* despid* enferm* trastorno nacido nacida
reporting: sus tiene
requests: cómo qué
valueCues: codigo código clave contraseña cuenta
firstPerson: mi mis tengo soy estoy
beforePlace: en
