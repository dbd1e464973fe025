-- The statements that make kept_revenue again, for a release's fixture.
SELECT format('CREATE TABLE kept_revenue (%s, %s);',
    (SELECT string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = 'kept_revenue'::regclass AND attnum > 0),
    (SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'kept_revenue'::regclass))
UNION ALL
SELECT format('INSERT INTO kept_revenue SELECT (%L::kept_revenue).*;', kept) FROM kept_revenue kept
