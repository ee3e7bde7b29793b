"""Will the furniture fit? All lengths are whole centimetres."""
