//! The code of `docs/rust.md`.

use super::modules::office as api;
use super::office_client;

use callspec::client::{CallError, Client, OutgoingFile};

async fn find_or_create(client: &Client, name: &str) -> anyhow::Result<u32> {
    let input = api::NewProject { name: name.to_owned() };
    match client.call(api::CreateProjectRoute, &input).await {
        Ok(project) => Ok(project.id),
        Err(CallError::Route(api::CreateProjectFailure::NameTaken(taken), _)) => Ok(taken.by),
        Err(other) => Err(other.into()),
    }
}

async fn tour(client: &Client) -> anyhow::Result<()> {
    let tenant = api::TenantHeaders { x_tenant: 7, x_labels: None };
    assert_eq!(client.with_headers(&tenant).call(api::TenantRoute, &()).await?.x_tenant, 7);

    let mut count = client.stream(api::CountRoute, &api::Count { to: 3, credit: None }).await?;
    assert_eq!(count.finish(|step| println!("{}", step.number)).await?.sent, 3);

    let photo = OutgoingFile::bytes("GIF89a").name("me.gif");
    let facts = client.call(api::SetPhotoRoute.with_files(Some(photo)), &()).await?;
    assert_eq!(facts.map(|facts| facts.size), Some(6));

    let export = api::Export { name: "March.csv".into(), text: "1,2".into() };
    assert_eq!(client.download(api::ExportRoute, &export).await?.bytes().await?, "1,2");
    Ok(())
}

#[tokio::test]
async fn the_code_is_the_manuals_and_runs() {
    let blocks = include_str!("../../../docs/rust.md").split("```rs\n").skip(1);
    let blocks: Vec<_> = blocks.filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(blocks.len(), 2);
    for block in blocks {
        assert!(include_str!("manual.rs").contains(block), "{block}");
    }

    let client = office_client().await.with_token("ann");
    for (name, id) in [("Tea", 1), ("Cups", 2), ("Tea", 1)] {
        assert_eq!(find_or_create(&client, name).await.unwrap(), id);
    }
    tour(&client).await.unwrap();
}
