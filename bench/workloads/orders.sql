-- Fills two tables, indexes them, and joins, groups, updates and sorts their rows.
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, amount INTEGER, note TEXT);
CREATE INDEX by_customer ON orders (customer);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 150000)
    INSERT INTO orders SELECT i, i * 7919 % 10000, i * 31 % 997, printf('order %x', i * 2654435761 % 1000003) FROM n;
INSERT INTO customers SELECT DISTINCT customer, 'customer ' || customer FROM orders;
CREATE INDEX by_note ON orders (note);
SELECT name, sum(amount) FROM orders JOIN customers ON customer = customers.id GROUP BY name ORDER BY 2;
UPDATE orders SET amount = amount + 1, note = upper(note) WHERE amount % 3 = 0;
SELECT count(*) FROM orders WHERE note LIKE '%ab%';
DELETE FROM orders WHERE customer % 2 = 0;
