//! Short-lived links, since files do not fit through MCP.

use chrono::TimeDelta;

use super::{Attachment, Download};
use crate::{
    Platform, Result,
    enquiries::{EnquiryAccess, Seat},
    input::file_name,
};

pub const LINK_MINUTES: i64 = 30;
const DOWNLOAD: &str = "download";
const UPLOAD: &str = "upload";

/// What an upload link allows.
pub struct UploadTicket {
    pub seat: Seat,
    pub file_name: String,
    /// The same for each use of the link, so that sending the same file again adds nothing.
    pub request_id: String,
}

impl Platform {
    pub fn download_url(&self, access: &EnquiryAccess, file: &Attachment) -> String {
        let token = self.sign_for(access, DOWNLOAD, &[&file.id], TimeDelta::minutes(LINK_MINUTES));
        self.links.to(&format!("/files/{token}"))
    }

    pub fn upload_url(&self, access: &EnquiryAccess, name: &str) -> String {
        let token = self.sign_for(access, UPLOAD, &[&file_name(name)], TimeDelta::minutes(LINK_MINUTES));
        self.links.to(&format!("/upload/{token}"))
    }

    pub async fn download_by_link(&self, token: &str) -> Result<Download> {
        let (access, [file_id]) = self.signed_access(DOWNLOAD, token).await?;
        self.download(&access.seat(), &file_id).await
    }

    pub async fn upload_ticket(&self, token: &str) -> Result<UploadTicket> {
        let (access, [file_name]) = self.signed_access(UPLOAD, token).await?;
        Ok(UploadTicket { seat: access.seat(), file_name, request_id: token.into() })
    }
}
