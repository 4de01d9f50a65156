"""Files and repositories, turned into requests. Nothing here touches the network."""
