use std::{fmt::Debug, io, sync::Arc};

use async_imap::{Client, error::Result};
use rustls::pki_types::ServerName;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
};
use tokio_rustls::TlsConnector;

use crate::{
    mail::transport::{Security, Server},
    outbound,
};

/// A connection with or without TLS.
pub trait Stream: AsyncRead + AsyncWrite + Debug + Send + Sync + Unpin {}
impl<T: AsyncRead + AsyncWrite + Debug + Send + Sync + Unpin> Stream for T {}

/// A client that is ready to log in.
pub async fn connect(server: &Server) -> Result<Client<Box<dyn Stream>>> {
    let port = server.port.unwrap_or(if server.security == Security::Tls { 993 } else { 143 });
    let tcp = Box::new(TcpStream::connect((server.host.as_str(), port)).await?);
    match server.security {
        Security::Plain => greeted(tcp).await,
        Security::Tls => greeted(encrypted(tcp, &server.host).await?).await,
        Security::StartTls => {
            let mut client = greeted(tcp).await?;
            client.run_command_and_check_ok("STARTTLS", None).await?;
            // A new client, so that nothing that arrived in clear counts as said over TLS.
            Ok(Client::new(encrypted(client.into_inner(), &server.host).await?))
        }
    }
}

async fn greeted(stream: Box<dyn Stream>) -> Result<Client<Box<dyn Stream>>> {
    let mut client = Client::new(stream);
    client.read_response().await?.ok_or(async_imap::error::Error::ConnectionLost)?;
    Ok(client)
}

async fn encrypted(stream: Box<dyn Stream>, host: &str) -> io::Result<Box<dyn Stream>> {
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    Ok(Box::new(TlsConnector::from(Arc::new(outbound::tls())).connect(name, stream).await?))
}
