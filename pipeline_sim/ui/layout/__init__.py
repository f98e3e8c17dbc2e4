"""The page /layout. `views` draws its parts for any page; `page` adds the settings."""
