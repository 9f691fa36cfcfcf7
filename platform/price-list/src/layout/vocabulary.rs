//! Column names in English, German, French, Spanish, Dutch and Italian: folded, without spaces or punctuation.
//!
//! No list needs them to be read. They spare it questions, and keep costs and notes private, so the words for price and
//! cost are here in more languages.

use super::heading::Meaning;
use crate::Role;

pub const HEADERS: &[(Meaning, &str)] = &[
    (
        Meaning::Plain(Role::Name),
        "name title item items itemname itemtitle product products productname producttitle service services \
         servicename article articlename treatment treatments dish menuitem package plan job task work activity \
         course part partname equipment productservice serviceproduct itemservice serviceitem productservicename \
         productorservice goods test bezeichnung artikel artikelbezeichnung artikelname produkt produkte produktname \
         produktbezeichnung leistung leistungen dienstleistung dienstleistungen behandlung ware gericht titel \
         benennung kurztext nom designation libelle produit produits nomduproduit nomdelarticle prestation \
         prestations intitule titre soin plat nombre producto productos nombredelproducto nombreproducto articulo \
         servicio servicios concepto titulo tratamiento denominacion plato naam productnaam artikelnaam dienst \
         diensten behandeling benaming gerecht nome prodotto prodotti nomeprodotto nomedelprodotto articolo servizio \
         servizi prestazione trattamento titolo voce",
    ),
    (
        Meaning::Plain(Role::Description),
        "description desc details detail summary shortdescription longdescription productdescription \
         itemdescription servicedescription salesdescription includes whatsincluded ingredients specification \
         beschreibung kurzbeschreibung artikelbeschreibung produktbeschreibung leistungsbeschreibung langtext \
         descriptif descriptioncourte descripcion descripcioncorta detalle detalles descricao omschrijving \
         beschrijving artikelomschrijving productomschrijving toelichting descrizione dettagli",
    ),
    (
        Meaning::Plain(Role::Category),
        "category categories productcategory itemcategory servicecategory section group productgroup department \
         collection kategorie kategorien warengruppe produktgruppe artikelgruppe gruppe rubrik bereich categorie \
         famille rubrique rayon categoria categorias familia grupo seccion categorieen groep productgroep \
         artikelgroep rubriek gruppo famiglia reparto",
    ),
    (
        Meaning::Plain(Role::Code),
        "code sku ref reference id productid itemid productcode itemcode stockcode articlecode partno partnumber \
         itemno itemnumber articleno articlenumber productnumber ordernumber ordercode catno artnr artikelnr \
         artikelnummer bestellnummer bestellnr bestnr codearticle codeproduit ugs codigo referencia cod artikelcode \
         bestelnummer codice codicearticolo codiceprodotto",
    ),
    (
        Meaning::Plain(Role::Variant),
        "variant variants variantname variation option options size sizes variante ausfuhrung grosse groesse taille \
         declinaison talla tamano opcion maat optie uitvoering taglia misura opzione",
    ),
    (
        Meaning::Plain(Role::Unit),
        "unit units uom unitofmeasure unitofsale salesunit sellingunit per soldby soldper billingunit \
         supplierorderunit einheit me mengeneinheit verkaufseinheit einh pro je unite unitedevente unitedemesure \
         unidad unidaddemedida ud eenheid unita unitadimisura um",
    ),
    (
        Meaning::Plain(Role::PackSize),
        "pack packsize packqty packquantity packaging casesize caseqty boxqty unitsperpack unitspercase qtyperpack \
         inhalt gebinde gebindegrosse packungsgrosse vpe ve verpackungseinheit conditionnement contenance colisage \
         contenido envase presentacion inhoud verpakking confezione",
    ),
    (Meaning::Plain(Role::PriceUnit), "priceunit pricingunit pricedper preiseinheit pe prijseenheid"),
    (
        Meaning::Plain(Role::PriceType),
        "pricetype pricingtype ratetype pricingmodel pricebasis basis kind billing preisart",
    ),
    (
        Meaning::Plain(Role::Currency),
        "currency currencycode curr wahrung wahrungscode devise monnaie moneda divisa valuta munt",
    ),
    (
        Meaning::Plain(Role::MinQuantity),
        "moq minqty minquantity minimumquantity minimumqty minorder minimumorder minorderqty minimumorderqty \
         minorderquantity minimumorderquantity minhours minimumhours minguests minimumguests minpeople minpersons fromqty fromquantity qtyfrom quantityfrom \
         qtybreak quantitybreak mindestmenge mindestabnahme mindestbestellmenge abmenge staffel staffelmenge \
         quantiteminimum quantiteminimale qtemin cantidadminima pedidominimo minimumafname minimaleafname \
         vanafaantal quantitaminima ordineminimo",
    ),
    (
        Meaning::Plain(Role::MinCharge),
        "mincharge minimumcharge minfee minimumfee minimumspend minimumordervalue mindestbetrag mindestbestellwert \
         minimumdefacturation importeminimo minimumbedrag importominimo",
    ),
    (
        Meaning::Plain(Role::SaleStart),
        "validfrom startdate gultigab salestart salestarts salestartdate salefrom offerstarts offerstart promostart \
         aktionsbeginn aktionab aktionvon angebotab debutpromo iniciooferta actievanaf iniziopromo inizioofferta",
    ),
    (
        Meaning::Plain(Role::SaleEnd),
        "validuntil validto enddate gultigbis saleend saleends saleenddate saleuntil saleto offerends offerend \
         offeruntil promoend promoends aktionsende aktionbis angebotbis finpromo finoferta actietot finepromo \
         fineofferta",
    ),
    (Meaning::Plain(Role::TaxIncluded), "tax vat mwst tva iva btw taxtreatment"),
    (
        Meaning::Plain(Role::Published),
        "status state published publish visible visibility active isactive enabled live online public show available \
         avail forsale aktiv sichtbar veroffentlicht verfugbar verf statut etat actif publie disponible estado \
         activo publicado actief zichtbaar gepubliceerd beschikbaar stato attivo visibile pubblicato disponibile",
    ),
    (
        Meaning::Plain(Role::Hidden),
        "hidden hide ishidden archived draft inactive disabled discontinued deleted private versteckt ausgeblendet \
         archiviert inaktiv gesperrt masque archive brouillon oculto archivado verborgen gearchiveerd nascosto \
         archiviato",
    ),
    (
        Meaning::Quantity,
        "quantity qty menge anzahl auflage quantite qte cantidad aantal hoeveelheid oplage quantita qta",
    ),
    (
        Meaning::Attribute,
        "colour color duration length width height thickness weight volume dimensions format finish material model \
         tier level farbe dauer lange breite gewicht masse couleur duree longueur poids duracion peso formato medida \
         kleur duur lengte afmeting formaat colore durata lunghezza",
    ),
    (Meaning::Type, "type producttype itemtype servicetype subcategory typ art tipo soort"),
    (Meaning::Notes, NOTE_WORDS),
    (Meaning::Size, SIZES),
];

/// Whole words, and after them parts of words, that mark a column as the supplier's own business.
pub const PRIVATE_WORDS: &str = "cost costs costing cogs margin markup profit purchase purchases purchasing buy \
    buying supplier vendor landed internal confidential commission ek hek kosten marge gewinn intern achat cout \
    revient fournisseur coste costo costes compra margen proveedor interno winst acquisto margine ricarico fornitore \
    custo lucro zakupu zakup marza marża zysk nakupni nakup inkop innkjop indkob modal hpp alıs alış maliyet закупка \
    закупочная закуп себестоимость наценка 原価 仕入 成本 进价";
/// Those of them that also mean what a buyer pays.
pub const COST_WORDS: &str = "cost costs kosten cout coste costo costes custo";
pub const PROFIT_WORDS: &str = "profit margin markup marge gewinn margen winst margine lucro zysk";
pub const TAX_WORDS: &str = "vat tax gst mwst ust tva iva btw";
pub const TRADE_WORDS: &str = "trade wholesale dealer reseller distributor installer contractor staff employee friends \
    handler grosshandel revendeur gros mayorista groothandel ingrosso hurt hurtowa atacado опт оптовая";
pub const EXTRA_CHARGE_WORDS: &str = "delivery shipping postage setup booking cancellation versand livraison";
pub const NOTE_WORDS: &str = "notes note comment comments remark remarks memo hinweis hinweise notiz notizen bemerkung \
    bemerkungen anmerkung anmerkungen kommentar remarque remarques commentaire commentaires notas nota observaciones \
    comentarios opmerking opmerkingen notitie notities commenti osservazioni uwagi примечание";
pub const PRIVATE_PARTS: [&str; 9] =
    ["einkauf", "einstand", "selbstkost", "lieferant", "ekpreis", "inkoop", "kostprijs", "leverancier", "costprice"];

pub const PRICE_WORDS: &str = "price prices pricing rate rates fee fees charge charges tariff preis preise vk satz \
    gebuhr honorar prix tarif tarifs pu pv precio precios tarifa pvp prijs prijzen tarief prezzo prezzi tariffa \
    preco precos cena ceny cijena pris priser hinta pret preț fiyat harga giá цена цены стоимость ціна τιμή מחיר السعر ราคา 料金 価格 价格 價格 가격";
/// The ends of compound words: `Stundensatz`, `verkoopprijs`.
pub const PRICE_ENDINGS: [&str; 6] = ["preis", "prijs", "tarief", "nsatz", "ssatz", "price"];
/// A price only where nothing else is.
pub const WEAK_PRICE_WORDS: &str = "amount betrag montant importe bedrag importo";
/// Words beside a price word that change nothing.
pub const NEUTRAL_WORDS: &str = "in en de di du the unit item product service regular standard normal base current \
    each einzel regularer unitaire unitario eenheids normale reguliere";
/// Words that make a price the one that buyers pay, so that a plain "Price" beside it may not be.
pub const SELLING_WORDS: &str = "retail selling sell sales our your new customer public consumer shop web online \
    verkaufs endkunden laden neuer neu vente nouveau venta publico nuevo verkoop consumenten nieuwe vendita pubblico";
pub const SALE_WORDS: &str = "sale special offer promo promotional discounted reduced now aktions angebots sonder \
    promotion solde oferta rebajado actie aanbiedings offerta scontato";
pub const ADVISORY_WORDS: &str = "rrp msrp srp uvp recommended suggested conseille pvc recomendado advies consigliato";
/// Words that make a column something other than a price to pay.
pub const NOT_PRICE_WORDS: &str = "old previous was former compare total subtotal tax vat gst discount exchange deposit bond \
    saving savings difference increase alter alt gesamt steuer mwst ust rabatt pfand kaution ancien \
    tva remise anterior iva descuento oude btw korting borg vecchio sconto totale totaal";
/// Words over numbers that count or measure something.
pub const COUNT_WORDS: &str = "date code id valid no nr num number pos sr sl lp index order sort position rank rating reviews stock \
    inventory qty quantity count sold year age capacity calories kcal points phone barcode ean upc isbn page abv sleeps miles distance \
    guests people persons bestand lager anzahl jahr personen existencias inventario estoque voorraad giacenza";
pub const TIME_WORDS: &str =
    "duration time mins min minutes minuten minutos minuti hours hrs days dauer duree duracion durata";

pub const SIZES: &str = "small medium large regular xs s m l xl xxl sm med lg lrg mini giant jumbo short long single double \
    triple adult adults child children kids glass bottle pint half klein mittel gross kurz lang petit moyen grand pequeno \
    mediano grande middel groot kort piccolo piccola medio media";
/// Words for who does the work, who buys it, and when.
pub const LEVELS: &str = "junior senior stylist director graduate trainee master basic standard premium deluxe bronze silver \
    gold platinum member members concession concessions student students weekday weekdays weekend weekends midweek peak \
    evening evenings daytime low mid high winter summer spring autumn car suv van saloon sedan hatchback estate truck \
    full whole hourly daily weekly monthly erwachsene kinder hauptsaison nebensaison adulte enfant court normale maxi fortnightly";
/// Words that name a variant only beside one of those.
pub const VARIANT_FILLERS: &str = "extra x bi non off season hair dog dogs breed size tray block day rate price up to over under or \
    and for per of more";
/// Words that name a variant beside a number.
pub const COUNTED_WORDS: &str = "people guests persons inch in mm mls bed beds bedroom bedrooms x pax area areas";
pub const LOW_WORDS: &str = "from min minimum starting low ab von mindest des partir desde vanaf da";
pub const HIGH_WORDS: &str = "to max maximum high bis hochst hasta tot";

pub const TOTALS: &str = "total totals subtotal grandtotal ordertotal totalprice totalamount totaldue sum summe \
    gesamt gesamtsumme gesamtbetrag gesamtpreis zwischensumme endsumme soustotal totalgeneral suma totaal subtotaal \
    totale subtotale razem итог итого всего vat tax mwst ust tva iva btw";
