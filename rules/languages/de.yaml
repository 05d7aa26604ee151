# German. src/engine/conversation/language-schema.ts explains each list.
function: >
  der die das den dem und ein eine mit von zu für auf im nicht einen einem einer oder aber auch noch bei seit nach
  vom zum zur wird sind kann muss soll habe haben wenn dass wie hat weiß nichts trotz gegen ohne kein keine keinen
  wurde werden gibt mehr sehr schon nur über unter durch
statement: ich mein meine meinen meiner unser unsere ist
matters: >
  geboren krebs *krebs demenz dement schwanger* krank* *krankheit *erkrankung *störung *stoerung *sucht *süchtig
  *suechtig *therapie sklerose burnout schlaganfall herzinfarkt fehlgeburt abtreibung behinder* schwerbehinder*
  medikament* entzug selbstmord suizid* alkoholiker* gehalt verdien* schulden verschuldet kredit pleite insolven*
  *insolvenz pfändung pfaendung erbschaft kündig* kuendig* gekündigt gekuendigt abmahnung abfindung entlass*
  arbeitslos* mobbing übernahme vorstraf* vorbestraft angeklagt anzeige ermittlung* betrug *hinterziehung haft
  bewährung scheidung trennung affäre affaere fremdgeh* sorgerecht schwul lesbisch heimlich vertraulich morbus
  syndrom *syndrom
reporting: sie seine seiner ihre er nutzer nutzers nutzerin benutzer verheimlicht verschweigt heimlich ehemann ehefrau
advising: wie wann warum welche ratgeber tipps
requests: wie warum
valueCues: konto kontonummer passwort kennwort gehalt
firstPerson: ich mein meine meinem meinen meiner mich unser unsere
beforePlace: nach aus
beforeName: >
  heiße herr herrn frau dr namens bei firma arbeitgeber chef chefin kollege kollegin mann ehemann ehefrau freund
  freundin partner partnerin sohn tochter vater mutter bruder schwester vermieter patient patientin
capitalNouns: true
spelling: ä=ae ö=oe ü=ue ß=ss
