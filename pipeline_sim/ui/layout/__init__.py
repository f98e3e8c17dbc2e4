"""The page /layout. `entry` hosts it, and `views` draws its parts on any other page."""
