//! Column names in English, German, French, Spanish, Dutch and Italian: folded, without spaces or punctuation.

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
        "description desc details detail notes note summary shortdescription longdescription productdescription \
         itemdescription servicedescription salesdescription includes whatsincluded ingredients specification \
         beschreibung kurzbeschreibung artikelbeschreibung produktbeschreibung leistungsbeschreibung langtext \
         hinweis descriptif descriptioncourte descripcion descripcioncorta detalle detalles notas omschrijving \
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
         minorderquantity minimumorderquantity minhours minimumhours fromqty fromquantity qtyfrom quantityfrom \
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
    (
        Meaning::Size,
        "small medium large regular xs s m l xl xxl short long single double adult child glass bottle pint half \
         klein mittel gross kurz lang petit moyen grand pequeno mediano grande middel groot kort piccolo piccola \
         medio media",
    ),
];

/// Whole words, and after them parts of words, that mark a column as the supplier's own business.
pub const PRIVATE_WORDS: &str = "cost costs costing cogs margin markup profit purchase purchases purchasing buy \
    buying supplier vendor landed internal confidential commission ek hek kosten marge gewinn intern achat cout \
    revient fournisseur coste costo costes compra margen proveedor interno winst acquisto margine ricarico fornitore";
pub const PRIVATE_PARTS: [&str; 9] =
    ["einkauf", "einstand", "selbstkost", "lieferant", "ekpreis", "inkoop", "kostprijs", "leverancier", "costprice"];

pub const PRICE_WORDS: &str = "price prices pricing rate rates fee fees charge charges tariff preis preise vk satz \
    gebuhr honorar prix tarif tarifs pu pv precio precios tarifa pvp prijs prijzen tarief prezzo prezzi tariffa";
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
pub const NOT_PRICE_WORDS: &str = "old previous was last former compare total tax vat gst discount exchange deposit \
    change increase date group code id band valid alter alt gesamt steuer mwst ust rabatt pfand ancien tva remise \
    anterior iva descuento oude btw korting vecchio sconto totale totaal";
pub const LOW_WORDS: &str = "from min minimum starting low ab von mindest des partir desde vanaf da";
pub const HIGH_WORDS: &str = "to max maximum high bis hochst hasta tot";

pub const TOTALS: &str = "total totals subtotal grandtotal ordertotal totalprice totalamount totaldue sum summe \
    gesamt gesamtsumme gesamtbetrag gesamtpreis zwischensumme endsumme soustotal totalgeneral suma totaal subtotaal \
    totale subtotale vat tax mwst ust tva iva btw";
