INSERT INTO singers VALUES
    (1, 'wren', 'soprano', 'scrypt:32768:8:1$k2jL86gZ6sUxwPuU$0f1367e5e7a248c45411f062a7da16c91642f230e51a51fb2a36dcb4940f7f77eeeadf6cf25748ac20b5b8bc45f653178835bd7cbd1839d9af2ef341d16cf38d'),
    (2, 'bittern', 'bass', 'scrypt:32768:8:1$ODlZt8w1Ify9WdSd$460bcb5b08bc4161a9c96f6a59e65876c2fa2fee0736f1f2a345b2e114afdd9dfa76a585b8323286b8b60e02341e52ad79fdc74840ab29fab92260249a2125c8');

INSERT INTO rehearsals VALUES
    (1, 1, 'Chapel hall', 'Requiem: Introit and Kyrie'),
    (2, 2, 'Chapel hall', 'Requiem: Sanctus, then the folk songs'),
    (3, 3, 'Corn Exchange', 'Whole programme with the organ');

INSERT INTO notices VALUES (1, 2, 'Please mark the hired scores in *pencil only*.');
