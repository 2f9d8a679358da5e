"""The agents of Perez, Mostaghim, Samothrakis and Lucas (2015), for games of several objectives."""
