//! WooCommerce's product export, whose headers and decimal mark follow the shop's language.

use std::collections::{HashMap, HashSet};

use super::{Format, Import, exports::first_category};
use crate::{Role, row_prices::Stop};
use prices::money::DecimalMark;

const PRICE: &str =
    "regularprice regularerpreis tarifregulier prixdebase precionormal reguliereprijs normaleprijs prezzodilistino";
const SKU: &str = "sku artikelnummer ugs cod";
const PARENT: &str = "parent ubergeordnetesprodukt superior hoofd hoofdproduct genitore";
/// Columns that a list of someone's own would not have beside its type and regular price.
const TELLTALES: &str = "visibilityincatalog visibilityincatalogue isfeatured parent attribute#name \
    taxstatus instock published \
    sichtbarkeitimkatalog attribut#name visibilitedanslecatalogue visibilidadenelcatalogo zichtbaarheidincatalogus \
    visibilitanelcatalogo";

pub struct WooCommerce;

impl Format for WooCommerce {
    fn name(&self) -> &'static str {
        "WooCommerce export"
    }

    fn signature(&self) -> &'static [&'static str] {
        &["type typ tipo", "name nom nombre naam nome", PRICE, TELLTALES]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "name nom nombre naam nome"),
            (
                Role::Description,
                "shortdescription kurzbeschreibung descriptioncourte descripcioncorta korteomschrijving \
                 kortebeschrijving brevedescrizione description beschreibung descripcion beschrijving descrizione",
            ),
            (Role::Category, "categories kategorien categorias categorieen categorie"),
            (Role::Code, SKU),
            (
                Role::Variant,
                "attribute#values attribut#werte valeursdelattribut# valoresdelatributo# attribuut#waarden \
 attributo#valutae valoridellattributo#",
            ),
            (Role::Price, PRICE),
            (
                Role::SalePrice,
                "saleprice angebotspreis tarifpromo prixdevente preciorebajado actieprijs prezzoinofferta",
            ),
            (
                Role::SaleStart,
                "datesalepricestarts datumandemangebotspreisbeginnt datededebutdepromo \
                 diaenqueempiezaelpreciorebajado startdatumactieprijs datadipartenzadelprezzoinsaldo",
            ),
            (
                Role::SaleEnd,
                "datesalepriceends datumandemangebotspreisendet datedefindepromo diaenqueterminaelpreciorebajado \
                 einddatumactieprijs terminedatadelprezzodivendita",
            ),
            (
                Role::Published,
                "published veroffentlicht publie publicado gepubliceerd pubblicato visibilityincatalog \
                 visibilityincatalogue sichtbarkeitimkatalog visibilitedanslecatalogue visibilidadenelcatalogo \
                 zichtbaarheidincatalogus visibilitanelcatalogo",
            ),
        ]
    }

    fn decimal_mark(&self) -> Option<DecimalMark> {
        None
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        let (kind, id, sku, parent) =
            (table.keyed("type typ tipo"), table.keyed("id"), table.keyed(SKU), table.keyed(PARENT));
        let is_variation = |row| kind(row).contains("variation");
        let mut products = HashMap::new();
        for &row in table.rows.iter().filter(|row| !is_variation(**row)) {
            products.extend([(format!("id:{}", id(row)), row), (sku(row).replace(' ', ""), row)]);
        }
        let parent_of = |row| {
            products
                .get(&parent(row).replace(' ', ""))
                .filter(|_| is_variation(row) && !parent(row).is_empty())
                .copied()
        };
        let with_variations: HashSet<u32> =
            table.rows.iter().filter_map(|row| parent_of(*row)).map(|product| product.number).collect();

        for &row in &table.rows {
            if with_variations.contains(&row.number) {
                import.pass_over_parent(row);
                continue;
            }
            let mut offer = import.offer(parent_of(row).unwrap_or(row), row);
            offer.category = first_category(&offer.category, ',');
            if !is_variation(row) {
                offer.variant.clear();
            } else if offer.variant.is_empty() {
                let own_name = table.text(row, Role::Name).strip_prefix(offer.name);
                offer.variant.extend(own_name.map(|rest| rest.trim_start_matches([' ', '-']).into()));
            }
            if kind(row).contains("grouped") {
                import.skip(&offer, "It is a group of products that are listed by themselves.");
            } else if is_variation(row) && parent_of(row).is_none() {
                import.skip(&offer, "It is a variation of a product that is not in the file.");
            } else if table.texts(offer.product, Role::Published).any(|status| status == "2") {
                import.skip(&offer, "It is not published: it is pending review.");
            } else {
                import.publish(&offer)?;
            }
        }
        Ok(())
    }
}
