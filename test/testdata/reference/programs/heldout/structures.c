// Linked structures, whose loops end on a loaded pointer, and working sets from L1 to DRAM.
#include "rt.h"

typedef struct node { struct node *left, *right; u64 key, value; } node;
static node pool[2048];

// shuffled links the first n nodes in a random order.
static node *shuffled(int n) {
    static uint16_t order[2048];
    for (int i = 0; i < n; i++) { int j = (u32)next() % (i + 1); order[i] = order[j]; order[j] = i; }
    node *head = 0;
    for (int i = 0; i < n; i++) { node *p = pool + order[i]; p->key = next() >> 48; p->right = head; head = p; }
    return head;
}
static node *list;

static node *merge_sort(node *head) {
    if (!head || !head->right) return head;
    node *slow = head;
    for (node *fast = head->right; fast && fast->right; fast = fast->right->right) slow = slow->right;
    node *b = slow->right, *out, **tail = &out;
    slow->right = 0;
    node *a = merge_sort(head);
    for (b = merge_sort(b); a && b; tail = &(*tail)->right)
        if (a->key <= b->key) *tail = a, a = a->right; else *tail = b, b = b->right;
    *tail = a ? a : b;
    return out;
}
SETUP(list_sort) { list = shuffled(300); }
KERNEL(list_sort) {
    u64 hash = 0;
    for (node *p = merge_sort(list); p; p = p->right) hash = rol(hash, 3) ^ p->key;
    return hash;
}

// move_to_front searches a self-organizing list.
SETUP(move_to_front) { list = shuffled(48); for (int i = 0; i < 48; i++) pool[i].key = i; }
KERNEL(move_to_front) {
    u64 steps = 0;
    for (int i = 0; i < 300; i++) {
        u64 r = next(), key = r & r >> 8 & 63;
        node **link = &list;
        while (*link && (*link)->key != key) link = &(*link)->right, steps++;
        node *found = *link;
        if (found) *link = found->right, found->right = list, list = found;
    }
    return steps;
}

static u64 height(node *p) {
    if (!p) return 0;
    u64 a = height(p->left), b = height(p->right);
    return 1 + (a > b ? a : b);
}
KERNEL(search_tree) {
    node *root = 0;
    for (int i = 0; i < 700; i++) {
        node *fresh = pool + (i * 37 & 2047), **link = &root;
        fresh->key = next() >> 40;
        while (*link) link = fresh->key < (*link)->key ? &(*link)->left : &(*link)->right;
        *link = fresh;
    }
    return height(root);
}

KERNEL(chained_map) {
    static node *buckets[512];
    u64 used = 0, sum = 0;
    for (int i = 0; i < 1800; i++) {
        u64 key = next() & 2047;
        node **bucket = buckets + (key * 0x9e3779b97f4a7c15 >> 55), *p = *bucket;
        while (p && p->key != key) p = p->right;
        if (!p) p = pool + used++, p->key = key, p->right = *bucket, *bucket = p;
        sum += ++p->value;
    }
    return sum << 16 | used;
}

KERNEL(trie) {
    static uint16_t child[4096][16];
    u64 nodes = 1;
    for (int i = 0; i < 600; i++) {
        u64 word = next() & next(), at = 0;
        for (int length = 3 + (word >> 62); length--; word >>= 4) {
            uint16_t *edge = &child[at][word & 15];
            if (!*edge) *edge = nodes++;
            at = *edge;
        }
    }
    return nodes;
}

KERNEL(priority_queue) {
    static u32 heap[512];
    u64 size = 0, hash = 0;
    for (int i = 0; i < 700; i++) {
        u32 v = next();
        u64 at;
        if (size < 200 || v & 1) {
            for (at = ++size; at > 1 && heap[at / 2] > v; at /= 2) heap[at] = heap[at / 2];
        } else {
            hash = rol(hash, 5) ^ heap[1];
            v = heap[size--];
            at = 1;
            for (u64 kid; (kid = 2 * at) <= size; at = kid) {
                if (kid < size && heap[kid + 1] < heap[kid]) kid++;
                if (heap[kid] >= v) break;
                heap[at] = heap[kid];
            }
        }
        heap[at] = v;
    }
    return hash;
}

// union_find ranges over 512 KiB. Zero marks a root.
KERNEL(union_find) {
    static u32 parent[131072];
    u64 joined = 0;
    for (int i = 0; i < 1500; i++) {
        u64 r = next();
        u32 a = (r & 2047) * 64 + 1, b = (r >> 20 & 2047) * 64 + 1;
        while (parent[a]) { if (parent[parent[a]]) parent[a] = parent[parent[a]]; a = parent[a]; }
        while (parent[b]) b = parent[b];
        if (a != b) parent[a] = b, joined++;
    }
    return joined;
}

static u64 sorted[8192];
SETUP(binary_search) { for (int i = 0; i < 8192; i++) sorted[i] = 3 * i; }
KERNEL(binary_search) {
    u64 found = 0;
    for (int i = 0; i < 350; i++) {
        u64 key = next() >> 49;
        for (long low = 0, high = 8191; low <= high;) {
            long middle = (low + high) / 2;
            if (sorted[middle] == key) { found += middle; break; }
            if (sorted[middle] < key) low = middle + 1; else high = middle - 1;
        }
    }
    return found;
}

// bloom_filter ranges over 2 MiB, and leaves a query at its first clear bit.
KERNEL(bloom_filter) {
    static u8 bits[1 << 21];
    u64 present = 0;
    for (int i = 0; i < 900; i++) {
        u64 hash = ((next() & 1023) + 1) * 0xff51afd7ed558ccd;
        int k = 0;
        for (u64 h = hash; k < 3 && bits[h >> 43] >> (h & 7) & 1; h = rol(h, 21)) k++;
        if (k == 3) present++;
        else for (k = 0; k < 3; k++, hash = rol(hash, 21)) bits[hash >> 43] |= 1 << (hash & 7);
    }
    return present;
}
