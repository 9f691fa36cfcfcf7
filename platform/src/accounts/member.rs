use crate::{
    Error, Platform, Result,
    db::sql,
    secret::fingerprint,
    suppliers::{Profile, PublicTenant},
};

/// Proof that the caller works for this supplier.
pub struct Member {
    tenant: PublicTenant,
    /// Absent for an operator's command.
    person: Option<Person>,
}

/// Somebody who is logged in.
pub(crate) struct Person {
    pub account_id: i64,
    pub email: String,
    pub login: [u8; 32],
}

/// A supplier that a person works for.
pub struct Workplace {
    pub slug: String,
    pub name: String,
}

impl Member {
    pub fn email(&self) -> &str {
        self.person.as_ref().map_or("", |person| &person.email)
    }

    pub(crate) fn person(&self) -> Result<&Person> {
        self.person.as_ref().ok_or(Error::NotFound)
    }

    pub fn tenant(&self) -> &PublicTenant {
        &self.tenant
    }

    pub(crate) fn supplier_id(&self) -> i64 {
        self.tenant.id
    }
}

impl Platform {
    /// For the command line only: whoever can open the database may act for any supplier.
    pub async fn as_operator(&self, slug: &str) -> Result<Member> {
        match self.tenant(slug.trim()).await {
            Err(Error::NotFound) => Err(Error::invalid("slug", format!("There is no supplier “{slug}”."))),
            found => Ok(Member { tenant: found?, person: None }),
        }
    }

    /// Who holds this login token.
    pub async fn member(&self, token: &str) -> Result<Member> {
        self.member_by_login(fingerprint(token)).await
    }

    /// For work that outlasts a request, such as a live stream: fails once the login has ended or moved on.
    pub async fn still_member(&self, member: &Member) -> Result<()> {
        let now = self.member_by_login(member.person()?.login).await?;
        if now.supplier_id() == member.supplier_id() { Ok(()) } else { Err(Error::NotFound) }
    }

    async fn member_by_login(&self, login: [u8; 32]) -> Result<Member> {
        let found =
            sql("SELECT l.account_id, l.supplier_id, a.email FROM logins l JOIN accounts a ON a.id = l.account_id
             WHERE l.token_hash = $1 AND l.expires_at > $2");
        let row = found.bind(login).bind(self.now()).one(&self.db).await?;
        let tenant = self.tenant_by_id(row.get("supplier_id")?).await?;
        Ok(Member {
            tenant,
            person: Some(Person { account_id: row.get("account_id")?, email: row.get("email")?, login }),
        })
    }

    pub async fn workplaces(&self, member: &Member) -> Result<Vec<Workplace>> {
        let found = sql("SELECT s.slug, s.profile FROM members m JOIN suppliers s ON s.id = m.supplier_id
             WHERE m.account_id = $1 ORDER BY s.slug LIMIT 500");
        let rows = found.bind(member.person()?.account_id).all(&self.db).await?;
        rows.iter()
            .map(|row| Ok(Workplace { slug: row.get("slug")?, name: row.json::<Profile>("profile")?.name }))
            .collect()
    }

    /// Points this login at another of the person's suppliers.
    pub async fn switch_workplace(&self, member: &Member, slug: &str) -> Result<()> {
        let switch = sql("UPDATE logins SET supplier_id = $2 WHERE token_hash = $1
             AND EXISTS (SELECT 1 FROM members m WHERE m.supplier_id = $2 AND m.account_id = logins.account_id)");
        match switch.bind(member.person()?.login).bind(self.tenant(slug).await?.id).run(&self.db).await? {
            0 => Err(Error::NotFound),
            _ => Ok(()),
        }
    }
}
