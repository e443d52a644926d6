"""Words that carry grammar rather than subject matter, without accents and in lower case."""

_BY_LANGUAGE = {
    "en": """a about above after again against all also am an and any are aren as at be because
        been before being below between both but by can cannot could did didn do does doesn doing
        don down during each either for from further had has have having he her here hers herself
        him himself his how i if in into is isn it its itself just ll may me might more most must
        my myself neither no nor not of off on once only onto or other our ours ourselves out over
        own re s same shall she should so some such t than that the their theirs them themselves
        then there these they this those through to too under until up upon us ve very via was we
        were what when where whether which while who whom whose why will with within without would
        you your yours yourself""",
    "de": """aber alle als am an auch auf aus bei beim bin bis da damit dann darf das dass dem den
        denn der deren des die dies diese diesem diesen dieser dieses doch durch ein eine einem
        einen einer eines er es fur gibt habe haben hat hatte ich ihr ihre im in ist kann kein
        keine konnen man mein meine mich mir mit muss mussen nach nicht noch nur ob oder ohne
        sein seine sich sie sind so soll sollte uber um und uns unser unsere unter viel viele vom
        von vor wann war waren warum was welche welchem welchen welcher welches wenn wer werden wie
        wieder wir wird wo wurde wurden zu zum zur zwischen""",
    "fr": """a au aux avec ce ces cet cette combien comment d dans de des dois doit dont du elle
        elles en entre est et etait ete etre faut il ils j je l la le les leur leurs mais mon n ne
        nos notre nous on ont ou par pas peut plus pour pourquoi qu quand que quel quelle quelles
        quels qui quoi s sa sans se ses si son sont sur un une vos votre vous y""",
    "es": """a al como con cual cuales cuando cuanto cuantos de debe del donde el ella en entre era
        es esta estan estas este estos fue ha han hay la las le lo los mas me mi muy no o para pero
        por porque puede puedo que quien se ser si sin sobre son su sus tiene un una unos y ya""",
    "it": """a agli ai al alla alle anche che chi ci come con cosa da dal dalla degli dei del dell
        della delle di dove e ed gli ha hanno i il in l la le lo ma nei nel nella non o per perche
        piu puo qual quale quali quando quanto questa questo se senza si sono su sul sulla tra un
        una uno""",
    "pt": """a ao aos as com como da das de do dos e ela ele em entre essa esse esta este foi ha
        mais mas na nao nas no nos o onde os ou para pela pelo pode por porque quais qual quando
        quanto que quem sao se sem ser seu sobre sua tem um uma""",
    "nl": """aan als bij dan dat de deze die dit door een en er hebben heeft het hoe hoeveel ik in
        is kan maar met moet naar niet of om onze ook op over te tot tussen uit van voor waar
        waarom wanneer was wat we welke werd wie wij worden wordt zijn zonder""",
    "ru": """а без бы был была были было в во где да для до его ее если есть же за и из или их к
        как какая какие какои когда кто ли между мы на не но о об он она они от по почему при с
        сколько со так то у чем что это я""",
}

FUNCTION_WORDS: dict[str, frozenset[str]] = {
    language: frozenset(words.split()) for language, words in _BY_LANGUAGE.items()
}
