use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpListener,
};

use super::*;

const FROM: &str = "Tradedoor <post@door.example>";

async fn send(transport: &Transport, to: &str) -> Result<(), SendError> {
    let mail = Mail { to: to.into(), text: "Hello".into(), message_id: "m1".into(), ..Mail::default() };
    transport.send(&mail, "2031-03-04T10:00:00Z".parse().unwrap()).await
}

/// Sends to a server that offers no TLS and gives `answer` to `command`. Also returns all that the server heard.
async fn refused(command: &'static str, answer: &'static str, query: &str) -> (SendError, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("smtp://me:secret@{}{query}", listener.local_addr().unwrap());
    let server = tokio::spawn(async move {
        let (reader, mut writer) = listener.accept().await.unwrap().0.into_split();
        let (mut lines, mut heard) = (BufReader::new(reader).lines(), String::new());
        writer.write_all(b"220 ready\r\n").await.unwrap();
        while let Ok(Some(line)) = lines.next_line().await {
            let reply = match &line[..4] {
                verb if verb == command => answer,
                "EHLO" => "250-hello\r\n250 AUTH PLAIN",
                "AUTH" => "235 welcome",
                _ => "250 fine",
            };
            heard += &line;
            _ = writer.write_all(format!("{reply}\r\n").as_bytes()).await;
        }
        heard
    });
    let error = send(&Transport::smtp(&url, FROM).unwrap(), "ann@example.com").await.unwrap_err();
    (error, server.await.unwrap())
}

#[tokio::test]
async fn an_unknown_recipient_is_final_and_not_named() {
    let (error, _) = refused("RCPT", "550 5.1.1 <Ann@example.com>: no user 'ann' at example.com.", "").await;
    let SendError::Permanent(text) = error else { panic!("{error:?}") };
    assert!(text.ends_with("(550): 5.1.1 [address] no user [address] at [address]"), "{text}");
}

#[tokio::test]
async fn a_busy_server_or_a_wrong_password_is_worth_another_try() {
    assert!(matches!(refused("RCPT", "451 later", "").await.0, SendError::Temporary(_)));
    assert!(matches!(refused("AUTH", "535 wrong password", "").await.0, SendError::Temporary(_)));
}

#[tokio::test]
async fn no_password_is_sent_when_tls_is_needed_and_not_offered() {
    let (error, heard) = refused("AUTH", "535 wrong password", "?tls=required").await;
    assert!(matches!(error, SendError::Temporary(_)));
    assert!(heard.starts_with("EHLO door.example") && !heard.contains("AUTH"), "{heard}");
}

#[tokio::test]
async fn a_folder_gets_one_private_file_for_each_mail() {
    let parent = tempfile::tempdir().unwrap();
    let dir = parent.path().join("mail");
    let transport = Transport::folder(dir.clone(), FROM).unwrap();
    assert_eq!(transport.sender_address(), "post@door.example");
    send(&transport, "ann@example.com").await.unwrap();
    send(&transport, "ann@example.com").await.unwrap();
    assert!(matches!(send(&transport, "ann@example.com, bob@example.com").await, Err(SendError::Permanent(_))));

    let files: Vec<_> = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 2);
    assert_eq!(files[0].extension().unwrap(), "eml");
    assert!(fs::read_to_string(&files[0]).unwrap().contains("To: ann@example.com\r\n"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&files[0].metadata().unwrap()) & 0o777, 0o600);
}
